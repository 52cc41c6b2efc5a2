"""The administrator's view of how the installation is running. It never shows what anyone said."""
