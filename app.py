"""`python app.py` starts the dashboard; `gunicorn app:server` serves it."""

import os
import sys

if __name__ == "__main__":
    from ruleatlas.cli import main

    main(["serve", *sys.argv[1:]])
else:
    from ruleatlas.components import create_app
    from ruleatlas.service.access.token import Access, listening_address
    from ruleatlas.service.storage.folder import default_folder
    from ruleatlas.service.store import Store

    store = Store(default_folder())
    access = Access.by_token(store.folder.path, os.environ.get("RULEATLAS_URL", ""))
    server = create_app(store, access).server
    print(access.greeting(*listening_address()), file=sys.stderr, flush=True)
