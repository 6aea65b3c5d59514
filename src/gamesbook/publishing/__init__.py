"""Rerunning chapters, writing reports and building the book. The command line is a thin layer over this."""
