from pumgnn.ui import lesson_view, shell

with shell.frame("learn"):
    lesson_view.draw()
