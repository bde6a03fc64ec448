//! treereduce for Python.

fn main() -> anyhow::Result<()> {
    let (language, node_types) = (tree_sitter_python::LANGUAGE, tree_sitter_python::NODE_TYPES);
    treereduce::cli::main(language.into(), node_types, Default::default())
}
