"""Reading a lesson's Markdown file, and filling it in from its runs. See docs/lessons.md."""
