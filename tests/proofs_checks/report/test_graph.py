from proofs_checks.report.graph import graphs


def edges(needs):
    return [{(used, box.id) for box in graph.boxes for used in box.edges} for graph in graphs(needs)]


def test_implied_edges_and_lone_results_are_left_out_and_the_largest_part_comes_first():
    needs = {"y": ["x"], "alone": [], "c": ["a", "b", "b"], "b": ["a"]}
    assert edges(needs) == [{("a", "b"), ("b", "c")}, {("x", "y")}]


def test_results_that_use_each_other_are_still_drawn_from_left_to_right():
    (graph,) = graphs({"a": ["a", "b"], "b": ["a"], "c": ["b"]})
    x = {box.id: box.x for box in graph.boxes}
    assert len(x) == 3
    assert all(x[used] < box.x for box in graph.boxes for used in box.edges)
