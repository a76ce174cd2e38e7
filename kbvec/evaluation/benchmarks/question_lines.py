"""Questions written as text: the paper's `::` lines and its printed form."""

import re
import string
from collections.abc import Iterable

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Question

MAX_QUESTION_CHARACTERS = 2000

_EXAMPLE = "AUGUST::Common,Ridiculous,Dignified,Petty::Dignified"
_PRINTED = "Which word is closest to AUGUST? A. Common B. Dignified Answer: B"
_ASKS = re.compile(
    r"\b(?:(?:closest|nearest|similar)(?: in meaning)? to|synonym (?:of|for)|same as)"
    r":? (?:the (?:word )?)?(?P<keyword>[^?:]+?) ?(?:[?:]|(?= \(?A[.)])|$)",
    re.IGNORECASE,
)
_ANSWER = re.compile(r"\b(?:correct answer|answer|ans)(?: is)? ?[:=：] ?", re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:Q ?)?\d+(?:[.):] |[\t,;])\s*", re.IGNORECASE)
_LETTERED = re.compile(r"\(?([A-Za-z])(?:[.)]\s*(.*))?")
_LABELLED = re.compile(r"[(\[]?([A-Za-z1-9])[.):\]](?!\d|\w\.)\s*(.+)")
_QUOTED = re.compile(r"""(['"])(.*?)\1(?=[\s,]|$)""")
_PUNCTUATION = ' \t,;"“”‘’'


def has_written_questions(lines: list[str]) -> bool:
    """Whether these lines are questions in one of the two forms, and not a table of them."""
    start = [line[:MAX_QUESTION_CHARACTERS] for line in lines[:200] if not line.startswith("#")]
    if any("::" in line for line in start):
        return True
    return any(map(stem_keyword, start)) and any(
        (answer := _ANSWER.search(line)) and line[answer.end() :].strip(_PUNCTUATION)
        for line in start
    )


def questions_on(lines: Iterable[tuple[str, str]], notices: list[str]) -> list[Question]:
    """The questions on (place, line) pairs. A printed question may run over several lines."""
    questions: list[Question] = []
    pending: list[tuple[str, str]] = []
    for place, line in lines:
        text = line.strip(_PUNCTUATION)
        if not text or text.startswith("#"):
            continue
        starts = "::" in text or stem_keyword(text)
        if starts and pending:
            questions.append(_parse_pending(pending))
        if not starts and not pending:
            notices.append(_skipped(place, text))
            continue
        pending.append((place, text))
        if "::" in text or _ANSWER.search(text):
            questions.append(_parse_pending(pending))
    if pending:
        questions.append(_parse_pending(pending))
    return questions


def _parse_pending(pending: list[tuple[str, str]]) -> Question:
    question = _parse(pending[0][0], " ".join(text for _, text in pending))
    pending.clear()
    return question


def _skipped(place: str, text: str) -> str:
    """The notice for a title or a heading. A mistyped question is not passed over."""
    if _ANSWER.search(text) or re.match(r"[^:]+:[^:]+,[^:]+:\D", text) or text.count(",") > 2:
        raise KbvecError(f"{place}: cannot read {text[:80]!r}. Write it as {_EXAMPLE}")
    return f"{place}: skipped, as it is not a question ({text[:60]!r})."


def parse_question(line: str) -> Question:
    """`KEYWORD::option,option::answer`, or a question as the paper prints it; in lower case."""
    keyword, options, answer = _parse("The question", line)
    return Question(keyword.lower(), tuple(map(str.lower, options)), answer)


def _parse(place: str, line: str) -> Question:
    """The words as they are typed, but for the capitals that both forms give a keyword."""
    if len(line) > MAX_QUESTION_CHARACTERS:
        raise KbvecError(
            f"{place} has more than {MAX_QUESTION_CHARACTERS:,} characters, the limit. "
            "Put each question on a line of its own."
        )
    text = _NUMBERING.sub("", line.strip(_PUNCTUATION))
    keyword, options, answer = _split_compact(text) if "::" in text else _split_printed(place, text)
    if not keyword:
        raise KbvecError(f"{place} is in neither form. Write `{_EXAMPLE}` or `{_PRINTED}`.")
    options, answer = without_labels(list(map(_word, options)), _word(answer))
    keyword = _word(keyword.lower() if keyword.isupper() else keyword)
    return checked(place, keyword, options, find_answer(place, options, answer))


def _word(text: str) -> str:
    word = " ".join(text.strip(_PUNCTUATION).split())
    return word[1:-1] if word[:1] == word[-1:] == "'" else word


def _split_compact(text: str) -> tuple[str, list[str], str]:
    if text.count("::") > 2:
        return "", [], ""
    keyword, options, answer = [*text.split("::"), ""][:3]
    return keyword, split_options(options), answer


def split_options(text: str) -> list[str]:
    """Options between commas, semicolons, bars or tabs, or in a list as Python prints one."""
    if listed := re.fullmatch(r"\s*(?:\[([^\]]*)\]|[({](['\"].*)[)}])\s*", text, re.DOTALL):
        text = listed[1] or listed[2] or ""
        if text.lstrip().startswith(("'", '"')):
            return [option for _, option in _QUOTED.findall(text)]
    return [option.strip() for option in re.split(r"[,;|\t]", text) if option.strip()]


def without_labels(options: list[str], answer: str) -> tuple[list[str], str]:
    """`A. large` and `B. red` as the bare words, if all options are lettered or numbered so."""
    matches = [match for match in map(_LABELLED.fullmatch, options) if match]
    labels = "".join(sorted(match[1].lower() for match in matches))
    if labels not in (string.ascii_lowercase[: len(options)], "123456789"[: len(options)]):
        return options, answer
    words = {match[0]: match[2] for match in matches}
    return [words.get(option, option) for option in options], words.get(answer, answer)


def stem_keyword(text: str) -> str | None:
    """The keyword of a sentence such as `Which word is closest to the AUGUST?`."""
    asks = _ASKS.search(" ".join(text[:MAX_QUESTION_CHARACTERS].split()))
    return asks["keyword"].strip(_PUNCTUATION) if asks else None


def _split_printed(place: str, text: str) -> tuple[str, list[str], str]:
    text = " ".join(text.split())
    if not (asks := _ASKS.search(text)):
        return "", [], ""
    rest, answer = [*_ANSWER.split(text[asks.end() :], maxsplit=1), ""][:2]
    parts = []
    for letter in string.ascii_uppercase:
        if not (marker := re.search(rf"(?<![^\s,;\"])\(?{letter}[.):]", rest, re.IGNORECASE)):
            break
        parts.append(rest[: marker.start()])
        rest = rest[marker.end() :]
    options = [*parts[1:], rest] if parts else split_options(rest)
    if stray := next((o for o in options if re.search(r"\s\(?[A-Z][.)] ?\w\w", o)), None):
        raise KbvecError(
            f"{place}: the options are not lettered A, B, C in order. Mend {stray.strip()!r}."
        )
    return asks["keyword"], options, answer


def find_answer(place: str, options: list[str], answer: str) -> int:
    """The position of the option that `answer` gives by its word, its letter or both."""
    spellings = [option.lower() for option in options]
    for word in (answer.lower(), answer.lower().rstrip(".")):
        if word and word in spellings:
            return spellings.index(word)
    if lettered := _LETTERED.fullmatch(answer.lower()):
        position = ord(lettered[1]) - ord("a")
        if position < len(options) and (lettered[2] or spellings[position]) == spellings[position]:
            return position
    cause = (
        f"the answer {answer.lower()!r} is not one of the options"
        if answer
        else "the answer is missing"
    )
    raise KbvecError(
        f"{place}: {cause}. Give the word or the letter of one of: {', '.join(options[:26])}."
    )


def checked(place: str, keyword: str, options: list[str], answer: int) -> Question:
    """The question, if it has a keyword and two or more options, and one is the answer."""
    if not keyword or len(options) < 2 or not all(options):
        raise KbvecError(
            f"{place}: a question needs a keyword and two or more options, none empty."
        )
    right = options[answer].lower()
    if [option.lower() for option in options].count(right) > 1:
        raise KbvecError(f"{place}: {right!r} is an option twice. Replace one of them.")
    return Question(keyword, tuple(options), answer)
