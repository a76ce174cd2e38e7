import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import kbvec
from kbvec import KnowledgeBase, Vectors
from kbvec.cli import main
from kbvec.layers.kernels import settle
from kbvec.layers.three.links import strongest
from kbvec.layers.three.network import Network, train_network
from kbvec.progress import silent
from kbvec.vectors.algebra import dots, unit
from tests import toys


def mean_cosine(vectors, first, second):
    words = [(toys.word(t, first), toys.word(t, second)) for t in range(toys.TOPICS)]
    return np.mean([vectors.similarity(*pair) for pair in words])


def test_antonyms_end_further_apart_than_strangers(toy):
    assert mean_cosine(toy.vectors("layer2"), 0, 4) > 0.2
    assert mean_cosine(toy.vectors("layer3"), 0, 4) < -0.1
    assert mean_cosine(toy.vectors("layer3"), 1, 4) < 0  # The antonym of a synonym.
    assert mean_cosine(toy.vectors("layer3"), 0, 1) > 0.7


def test_a_small_thesaurus_leaves_the_other_words_alone():
    base = toys.vectors()
    model = kbvec.enhance(base, KnowledgeBase.from_edges(["t0w0"], ["t1w0"]), threads=1)
    cosines = [model.vectors(stage).similarity("t0w0", "t1w0") for stage in model.stages]
    assert cosines[0] < cosines[1] < 0.75 < min(cosines[2:])
    before, after = (unit(model.vectors(stage).matrix[24:480]) for stage in ("base", "layer3"))
    assert np.corrcoef((before @ before.T).ravel(), (after @ after.T).ravel())[0, 1] > 0.97


@pytest.fixture(scope="module")
def english():
    words = ["walk", "stroll", "color", "hue", "heart", "attack", "all", "cancer", *toys.WORDS]
    base = Vectors(words, np.random.default_rng(0).normal(size=(len(words), 16)))
    heads = ["walk", "color", "perambulate", "heart attack", "ALL"]
    tails = ["stroll", "hue", "stroll", "coronary", "cancer"]
    return kbvec.enhance(base, KnowledgeBase.from_edges(heads, tails), threads=1)


@pytest.mark.parametrize(
    ("word", "origin", "source"),
    [
        ("perambulate", "related words", "stroll"),
        ("walked", "its lemma", "walk"),
        ("perambulating", "its lemma", "stroll"),
        ("colours", "its American spelling", "color"),
        ("ALL", "related words", "cancer"),
    ],
)
def test_missing_words_become_marked_rows(english, word, origin, source):
    assert word in english.vectors().words
    assert word not in english.vectors("layer2").words
    assert english.origin(word) == origin
    assert english.vectors().similarity(word, source) > 0.99


def test_a_missing_phrase_is_the_mean_of_its_words(english):
    vectors = english.vectors()
    assert "heart_attack" in vectors.words
    for first, second in (("heart", "attack"), ("walked", "hue")):
        mean = (vectors[first] + vectors[second]) / 2
        assert np.allclose(vectors[f"{first} {second}"], mean, atol=1e-5)
    assert english.origin("walked hue") == "its words"
    pairs = kbvec.Pairs("phrases", (kbvec.Pair("walked hue", "color", 1),))
    assert kbvec.judge(vectors, pairs).cosines == pytest.approx(
        [vectors.similarity("walked hue", "color")], abs=1e-5
    )
    assert "not walk" not in vectors


def test_a_heavier_edge_pulls_harder():
    weighed = KnowledgeBase.from_edges(["t0w0"] * 2, ["t1w0", "t2w0"], "linked", [9, 1])
    swapped = KnowledgeBase.from_edges(["t0w0"] * 2, ["t1w0", "t2w0"], "linked", [1, 9])
    heavy, light = (kbvec.enhance(toys.vectors(), each, threads=1) for each in (weighed, swapped))
    assert heavy.vectors().similarity("t0w0", "t1w0") > light.vectors().similarity("t0w0", "t1w0")
    assert np.array_equal(heavy.vectors("layer2").matrix, light.vectors("layer2").matrix)


def test_the_kernel_matches_numpy():
    random = np.random.default_rng(0)
    vectors = unit(random.normal(size=(9, 5))).astype(np.float32)
    forces = random.normal(size=(9, 5)).astype(np.float32)
    dense = (random.normal(size=(9, 9)) * (1 - np.eye(9))).astype(np.float32)
    expected = vectors.copy()
    for row, weights in enumerate(dense):
        own, cosines = expected[row], expected @ expected[row]
        gaps = np.where(weights > 0, 2 * (1 - cosines) ** 2, (cosines + 0.3).clip(0))
        force = forces[row] + (weights * gaps) @ expected
        expected[row] = unit(own + 0.1 * (force - (force @ own) * own))
    links, steps = sparse.csr_array(dense), np.full(9, 0.1, np.float32)
    settle(vectors, forces, steps, links.indptr, links.indices, links.data, np.float32(-0.3))
    assert np.allclose(vectors, expected, atol=1e-5)


def test_the_networks_gradients_are_the_numerical_ones():
    random = np.random.default_rng(0)
    parameters = [random.normal(size=shape) for shape in ((4, 4), (4, 6), 6, (6, 4))]
    network, inputs = Network(*parameters), random.normal(size=(5, 4))
    targets = unit(random.normal(size=(5, 4)))

    def objective():
        return dots(unit(network.forward(inputs)[1]), targets).sum()

    for value, gradient in zip(parameters, network.gradients(inputs, targets), strict=True):
        before, direction = objective(), 1e-7 * random.normal(size=value.shape)
        value += direction
        assert objective() - before == pytest.approx((gradient * direction).sum(), rel=1e-3)


def test_the_network_generalises_a_nonlinear_map():
    points = unit(np.random.default_rng(0).normal(size=(6000, 8))).astype(np.float32)
    targets = unit(np.abs(points) - 0.25)
    network = train_network(
        points[:5000], targets[:5000], np.ones(5000), kbvec.Layer3Settings(), 0, silent
    )
    assert dots(network(points[5000:]), targets[5000:]).mean() > 0.85


def test_strongest_keeps_each_rows_heaviest():
    matrix = sparse.csr_array(np.array([[1, 3, 2], [0, 0, 0], [5, 0, 0]], np.float32))
    assert strongest(matrix, 2).toarray().tolist() == [[0, 3, 2], [0, 0, 0], [5, 0, 0]]


def test_added_inflections_do_not_crowd_the_neighbors(english):
    vectors = english.vectors()
    assert {each.word for each in vectors.neighbors("walk", 2, added=True)} == {
        "stroll",
        "perambulate",
    }
    assert vectors.neighbors("walk", 1, among=len(vectors))[0].word.startswith("walk")


def test_every_interface_lists_the_same_neighbors_and_only_the_corpus_words(capsys):
    model = kbvec.load("best")
    listed = [each.word for each in model.vectors().neighbors("bank")]
    assert {"banking", "banker", "banks"} <= set(listed) <= set(model.base.words)
    page = kbvec.explore.compare_neighbors(kbvec.explore.stages(model), "bank")
    assert page.query("stage == 'layer3' and change != 'lost'").word.tolist() == listed
    with pytest.raises(SystemExit, match="0"):
        main(["neighbors", "best", "bank"])
    assert capsys.readouterr().out.split()[::2] == listed


def test_forms_are_exported_only_on_request(english, tmp_path):
    english.vectors().save(tmp_path / "plain.bin")
    english.vectors().save(tmp_path / "all.bin", with_forms=True)
    plain, every = (kbvec.read_vectors(tmp_path / name) for name in ("plain.bin", "all.bin"))
    assert every.words == english.vectors().words
    assert "perambulate" in plain.words and not {"walked", "colours"} & set(plain.words)
    assert np.array_equal(plain["perambulate"], english.vectors()["perambulate"])


@pytest.fixture(scope="module")
def unseen():
    edges = [f"{term} hypernym t0w0" for term in ("alpha", "beta", "rise", "fall", "chill")]
    edges += ["alpha synonym alef", "rise synonym climb", "rise antonym fall", "chill antonym t0w1"]
    edges += ["first synonym t5w0", "second synonym t5w0", "t0w0 synonym t0w1"]
    heads, relations, tails = zip(*map(str.split, edges), strict=True)
    return kbvec.enhance(toys.vectors(100), KnowledgeBase.from_edges(heads, tails, relations))


def test_unseen_terms_share_a_vector_only_with_their_synonyms(unseen):
    similarity = unseen.vectors().similarity
    assert 0.6 < similarity("alpha", "beta") < 0.9 and 0.8 < similarity("beta", "t0w0") < 0.95
    assert similarity("alpha", "alef") > 0.999
    assert similarity("first", "second") < 0.995 and similarity("first", "t5w0") > 0.99


def test_unseen_antonyms_are_apart(unseen):
    for pair in (("rise", "fall"), ("climb", "fall"), ("chill", "t0w1")):
        assert unseen.vectors().similarity(*pair) < 0.1
    assert unseen.vectors().similarity("rise", "climb") > 0.95
    assert unseen.vectors().similarity("rise", "t0w0") > 0.4


def test_an_unseen_terms_own_direction_is_saved_searched_and_explained(unseen, tmp_path):
    unseen.save(tmp_path / "model")
    vectors = kbvec.load(tmp_path / "model").vectors()
    assert np.array_equal(vectors.matrix, unseen.vectors().matrix)
    built = Vectors(vectors.words, vectors.matrix)
    for word in ("beta", "t0w0", "t0w0"):
        fast, slow = (dict(v.neighbors(word, 5, among=len(built))) for v in (vectors, built))
        assert sorted(fast.values()) == pytest.approx(sorted(slow.values()), abs=1e-5)
    assert kbvec.explore.explain(unseen, "rise").share.sum() == pytest.approx(1, abs=1e-4)


def test_a_term_with_many_synonyms_and_antonyms_takes_memory_in_proportion():
    def peak(count):
        tails = [f"x{number}" for number in range(2 * count)]
        relations = ["synonym", "antonym"] * count
        knowledge = KnowledgeBase.from_edges(["t0w0"] * 2 * count, tails, relations)
        tracemalloc.start()
        kbvec.expansions(kbvec.enhance(toys.vectors(), knowledge), threshold=-1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    small = peak(1000)
    assert peak(4000) < min(5 * small, 300e6)
