"""The web application and the command line, one folder per feature."""
