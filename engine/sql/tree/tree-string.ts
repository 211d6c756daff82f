export interface TreeShape<Node> {
  readonly line: (node: Node) => string;
  readonly children: (node: Node) => readonly Node[];
  /** Subqueries and cached plans, which Spark draws one level further in, before the children. */
  readonly innerChildren?: (node: Node) => readonly Node[];
}

/** Draws a tree as Spark's `treeString` does, with a newline after each node. */
export function treeString<Node>(root: Node, shape: TreeShape<Node>): string {
  const lines: string[] = [];
  const draw = (node: Node, branch: string, indent: string): void => {
    lines.push(`${branch}${shape.line(node)}\n`);
    const children = shape.children(node);
    drawAll(shape.innerChildren?.(node) ?? [], indent + (children.length === 0 ? "   " : ":  "));
    drawAll(children, indent);
  };
  const drawAll = (nodes: readonly Node[], indent: string): void => {
    for (const [index, node] of nodes.entries()) {
      const last = index === nodes.length - 1;
      draw(node, indent + (last ? "+- " : ":- "), indent + (last ? "   " : ":  "));
    }
  };
  draw(root, "", "");
  return lines.join("");
}
