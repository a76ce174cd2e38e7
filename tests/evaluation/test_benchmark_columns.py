import pytest

from kbvec import InputFile, KbvecError, read_pairs, read_questions

PAIRS = (("big", "large", 9), ("hot", "cold", 2), ("cat", "dog", 5))
RATED = "ann,big,large,9\nbob,hot,cold,2\nann,cat,dog,5\n"
BIG = (("big", ("large", "red", "wet"), 0),)


@pytest.fixture
def saved(tmp_path):
    def saved(content, **settings):
        (tmp_path / "mine.txt").write_text(content, encoding="utf-8")
        return InputFile(tmp_path / "mine.txt", **settings)

    return saved


@pytest.mark.parametrize(
    "content",
    [
        "category,item1,item2,score\n" + RATED,
        "concept,word1,word2,score\n" + RATED,
        "i\tbig\tlarge\t9\nM\thot\tcold\t2\nt\tcat\tdog\t5\n",
        "big,adj,large,adj,9\nhot,adj,cold,adj,2\ncat,noun,dog,noun,5\n",
        "big\tlarge\tA\t9\tSYNONYMS\nhot\tcold\tA\t2\tANTONYMS\ncat\tdog\tN\t5\tNONE\n",
        "big - large: 9\nhot - cold: 2\ncat - dog: 5\n",
        "big -> large = 9\nhot -> cold = 2\ncat -> dog = 5\n",
    ],
)
def test_the_pair_among_other_columns_of_text(saved, content):
    assert read_pairs(saved(content)).items == PAIRS


@pytest.mark.parametrize("header", ["", "rater,stimulus,response,score\n", "Ratings\na,b,c,d\n"])
def test_three_columns_of_words_are_asked_about(saved, header):
    with pytest.raises(KbvecError, match="3 columns of words") as refusal:
        read_pairs(saved(header + RATED))
    columns = refusal.value.remedies[1].value
    assert columns == "ignore,word1,word2,score"
    assert read_pairs(saved(header + RATED, columns=columns)).items == PAIRS


@pytest.mark.parametrize("rating", ["", "n/a"])
def test_stated_columns_take_no_faulty_pair_for_a_header(saved, rating):
    with pytest.raises(KbvecError, match="line 1: the rating"):
        read_pairs(saved(RATED.replace("9", rating), columns="ignore,word1,word2,score"))


def test_a_first_pair_with_a_phrase_is_no_title(saved):
    with pytest.raises(KbvecError, match="line 1"):
        read_pairs(saved("ice cream dessert 8\nhot cold 2\ncat dog 5\n"))


@pytest.mark.parametrize(
    "content",
    [
        "big,A. large,B. red,C. wet,A",
        "big,(a) large,(b) red,(c) wet,large",
        "word,A,B,C,answer\nbig,1) large,2) red,3) wet,1) large",
        "word,correct,wrong 1,wrong 2\nbig,B. large,A. red,C. wet",
        "word,options,answer\nbig,A. large; B. red; C. wet,A",
        "word,options,answer\nbig,\"['large', 'red', 'wet']\",A",
        "word,options,answer\nbig,['large' 'red' 'wet'],A",
        'word\toptions\tanswer\nbig\t["large", "red", "wet"]\tA',
        "word;options;answer\nbig;('large', 'red', 'wet');A",
        "word;options;answer\nbig;[large, red, wet];A",
        "BIG::A. large,B. red,C. wet::A",
    ],
)
def test_options_are_bare_words(saved, content):
    assert read_questions(saved(content)).items == BIG


def test_abbreviations_are_no_letters_of_options(saved):
    (question,) = read_questions(saved("word,A,B,answer\nera,a.d.,b.c.,A")).items
    assert question.options == ("a.d.", "b.c.")


def test_stated_columns_replace_an_unknown_header_of_questions(saved):
    path = saved("Wort,A,B,C,Lösung\nbig,large,red,wet,A", columns="word,A,B,C,answer")
    assert read_questions(path).items == BIG


@pytest.mark.parametrize("header", ["", "word,A,B,C,answer\n"])
def test_a_placeholder_is_no_option(header, tmp_path):
    (tmp_path / "quiz.csv").write_text(header + "big,large,red,N/A,A\nfast,red,quick,-,B\n")
    options = [item.options for item in read_questions(tmp_path / "quiz.csv").items]
    assert options == [("large", "red"), ("red", "quick")]
