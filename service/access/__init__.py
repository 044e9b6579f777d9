"""Who may use the server, and what a guest may see."""
