"""Blotto games too large to list: for points by a flow program, and for the war by training a mix."""
