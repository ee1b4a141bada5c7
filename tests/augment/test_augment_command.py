import pytest

from anaphora import formats
from anaphora.cli import main

CORPUS = """\
# newdoc id = kite
# global.Entity = eid-etype-head
1\tOlivia\tOlivia\tPROPN\tNNP\t_\t2\tnsubj\t_\tEntity=(e1-person-1)
2\tsays\tsay\tVERB\tVBZ\t_\t0\troot\t_\t_
3-4\tshe's\t_\t_\t_\t_\t_\t_\t_\t_
3\tshe\tshe\tPRON\tPRP\t_\t5\tnsubj\t_\tEntity=(e1-person-1)
4\t's\tbe\tAUX\tVBZ\t_\t5\tcop\t_\t_
5\tready\tready\tADJ\tJJ\t_\t2\tccomp\t_\t_

"""


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "kite.conllu"
    path.write_text(CORPUS)
    return path


def test_a_copy_keeps_its_labels_and_the_balance_is_reported(corpus, tmp_path, capsys):
    out = tmp_path / "they.conllu"
    assert main(["augment", str(corpus), "-t", "singular-they", "-o", str(out)]) == 0
    (doc,) = formats.read(out)
    assert doc.text.strip() == "Olivia says they're ready"
    assert [mention.text for mention in doc.chains[0].mentions] == ["Olivia", "they"]
    assert (doc.words[3].xpos, doc.words[3].head) == ("VBP", 4)
    rows = [line.split() for line in capsys.readouterr().err.splitlines()]
    assert ["she", "1", "0"] in rows
    assert ["they", "0", "1"] in rows


def test_the_seed_decides_the_copy(corpus, capsys):
    def run(seed):
        main(
            ["augment", str(corpus), "-t", "swap-gender", "-t", "lower-case", "--to", "text", "--seed", seed]
        )
        return capsys.readouterr().out

    assert run("1") == run("1") != run("2")
    assert run("1").endswith(" says he's ready\n")


def test_plain_text_can_come_out_as_plain_text(tmp_path):
    (tmp_path / "in.txt").write_text("My uncle sold his boat.\n")
    assert main(["augment", str(tmp_path / "in.txt"), "-o", str(tmp_path / "out.txt")]) == 0
    assert (tmp_path / "out.txt").read_text() == "My aunt sold her boat.\n"


def test_an_input_is_never_replaced(corpus, capsys):
    assert main(["augment", str(corpus), "-o", str(corpus)]) == 1
    assert "would replace an input" in capsys.readouterr().err
    assert corpus.read_text() == CORPUS
