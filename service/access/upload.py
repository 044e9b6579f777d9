"""The upload route. The file streams to disk, so its size costs no memory."""

from flask import Flask, request
from flask.typing import ResponseReturnValue

from ...core import InputError
from ..storage.datasets import MAX_UPLOAD_BYTES
from ..store import Store


def register_upload(server: Flask, store: Store) -> None:
    @server.put("/upload")
    def upload() -> ResponseReturnValue:
        size = request.content_length
        if not size:
            return {"error": "The file is empty."}, 400
        if size > MAX_UPLOAD_BYTES:
            limit = f"{MAX_UPLOAD_BYTES >> 30} GB"
            return {"error": f"The file is larger than {limit}. Gzip it, or upload a part."}, 413
        request.max_content_length = MAX_UPLOAD_BYTES
        name = request.args.get("name", "")
        try:
            if dataset := request.args.get("dataset"):
                return {"file": store.datasets.attach(dataset, name, request.stream, size).id}
            dataset = store.datasets.add(name, request.stream, size).id
            return {"dataset": dataset, "address": store.library.opening(dataset)}
        except InputError as error:
            return {"error": str(error)}, 400
        except OSError as error:
            return {"error": f"The file could not be saved: {error.strerror}."}, 507
        finally:
            while request.stream.read(1 << 20):
                pass  # a browser reads no answer until it has sent everything
