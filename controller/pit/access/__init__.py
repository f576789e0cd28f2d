"""Who may see and do what: staff and their roles, sign-in, and the guards against other web sites."""
