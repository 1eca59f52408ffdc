"""One run of a model. Typed and free of pydantic, so that mypyc can compile it."""
