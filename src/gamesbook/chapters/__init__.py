"""What notebooks import: each part's settings, the helpers that write a page, and the tools that run in one."""
