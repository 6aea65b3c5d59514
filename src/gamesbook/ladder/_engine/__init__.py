"""Games as machine code: compiling their rules, and the kernels that search and solve them."""
