SOURCE = ""


def _run_as_a_function(source: str) -> None:
    import ast

    body = ast.parse(source).body
    imports = [node for node in body if isinstance(node, (ast.Import, ast.ImportFrom))]
    tree = ast.parse("def _program(): pass\n_program()")
    vars(tree.body[0])["body"] = [node for node in body if node not in imports]
    tree.body[:0] = imports
    exec(compile(tree, "<program>", "exec"), globals())


_run_as_a_function(SOURCE)
