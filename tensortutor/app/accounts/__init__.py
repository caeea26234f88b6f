"""Users, sign-in, tokens and permissions."""
