from pumgnn.ui.shell import navigation

navigation().run()
