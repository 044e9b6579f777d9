"""Themes of baskets: items grouped by the company they keep, and the rules that follow them."""
