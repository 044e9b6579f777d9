"""`python app.py` starts the dashboard; `gunicorn app:server` serves it."""

import sys

if __name__ == "__main__":
    from ruleatlas.cli import main

    main(["serve", *sys.argv[1:]])
else:
    from ruleatlas.components import create_app
    from ruleatlas.service.folder import default_folder
    from ruleatlas.service.store import Store

    server = create_app(Store(default_folder())).server
