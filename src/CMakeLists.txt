# The libraries and the tool.
