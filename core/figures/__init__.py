"""Pure functions from results to figures, which the dashboard, the report and `.plot()` share.

A figure is a `style.Sketch`: plotly's JSON as plain dicts. Only `style.to_plotly` imports plotly.
"""
