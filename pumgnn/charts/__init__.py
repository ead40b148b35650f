"""Data in, chart out. No Streamlit.

What updates live is an ECharts option, which keeps its identity on the page. The rest is Plotly.
"""
