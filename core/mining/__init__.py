"""From transactions to rules."""
