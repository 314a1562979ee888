"""The HTTP interface: routes, authentication and limits."""
