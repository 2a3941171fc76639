import pytest

from turnledger.domain import limits
from turnledger.domain.orders.blocks import find_blocks

BOTH = ["tax high", "build temple"]


def only(text, actor=None):
    found = find_blocks(text, "post", actor)
    [block] = [block for block in found.blocks if not block.is_quoted]
    assert found.problems + block.problems == []
    return block


def orders(text, actor=None):
    return [line.text for line in only(text, actor).lines]


def placed(block):
    return [(line.text, line.where, line.standing) for line in block.lines]


def problems(text, actor=None):
    found = find_blocks(text, "post", actor)
    return [str(p) for p in found.problems + [p for block in found.blocks for p in block.problems]]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_block_runs_from_its_header_to_end_and_keeps_true_line_numbers(end):
    typed = ["Orders for Aurel, turn 3", "1. Tax high  # dear", "", "# mine", "every turn: relief 35,000", "End"]
    found = find_blocks(end.join(["Sorry I'm late!", "", *typed, "Regards"]), "post")
    [block] = found.blocks
    assert (block.actor, block.turn, block.more, block.where) == ("Aurel", 3, False, "post:3")
    assert placed(block) == [("Tax high", "post:4", False), ("relief 35,000", "post:7", True)]
    assert (block.typed, len(found.outside)) == ("\n".join(typed), 2)


@pytest.mark.parametrize(
    "header",
    [
        "ORDERS FOR Old Vale, TURN 3",
        "## Orders for Old Vale (turn 3)",
        "**Orders for Old Vale - Turn 3:**",
        "**Orders for Old Vale:** turn 3",
        "__Orders for *Old Vale*__ — turn #3",
        "[size=5][b]Orders for [color=#f00]Old Vale[/color][/b] [Turn 3][/size]",
        "== Orders for “Old Vale”, turn 3 ==",
        "Orders\u00a0for\tOld\u200b Vale for turn 3.",
        "Orders for: Old Vale, turn: 3",
        "Orders for turn 3: Old Vale",
        "Orders for turn 3 - Old Vale",
        "Turn 3 orders for Old Vale",
        "Here are my orders for Old Vale, turn 3:",
        "Orders for Old Vale\nTurn 3",
        "Orders for Old Vale, turn 3 (revised)",
        "Orders for Old Vale, turn 3 # at last",
        '[spoiler="Orders for Old Vale, turn 3"]',
        "@GM \x1b[32mOrders for Old Vale\x1b[0m, turn 3",
        "```Orders for Old Vale, turn 3",
    ],
)
def test_a_header_reads_the_same_however_it_is_dressed(header):
    block = only(f"{header}\ntax high")
    assert (block.actor, block.turn, [line.text for line in block.lines]) == ("Old Vale", 3, ["tax high"])


@pytest.mark.parametrize("name", ["The Round Table", "Saturn 3", "Thieves' Guild", "Ярослав", "7th Legion"])
def test_an_actors_name_is_kept_whole(name):
    block = only(f"Orders for {name}")
    assert (block.actor, block.turn) == (name, None)


def test_an_order_may_share_its_headers_line():
    block = only("More orders for Aurel: ask: what of turn 4?")
    assert (block.more, block.turn, block.lines[0].text) == (True, None, "ask: what of turn 4?")


@pytest.mark.parametrize(
    "talk", ["Here are my orders for Aurel:", "My orders for Aurel are late.", "Orders for next turn will be late"]
)
def test_talk_of_orders_starts_no_block(talk):
    assert orders(f"{talk}\n\nOrders for Aurel\ntax high") == ["tax high"]


@pytest.mark.parametrize(
    "body",
    [
        "- tax high\n* build temple",
        "•\ttax high\n-build temple",
        "1) tax high\n12.build temple",
        "1\\. tax high\\\n\\- build temple",
        "[X] tax high\n-[x] build temple",
        "[Х] tax high\n[×] build temple",
        "✅ tax high\n[✓] build temple",
        "**1. tax high**\n2. *build* __temple__",
        "`tax high`\n||build temple||",
        "*tax high*\n**build** **temple**",
        "[list=1][*]tax high[*][b]build[/b] temple[/list]",
        "[LIST]\n[*]tax high[/*]\n[li]build temple[/li]\n[/LIST]",
        "```text\ntax high\nbuild temple\n```",
        "[code]tax high\nbuild temple[/code]",
        "[spoiler=Secret]tax high\n---\nbuild temple[/spoiler]",
        "\u200etax\u00a0high\u2028build tem\u00adple\ufeff",
        "tax&nbsp;high\n&#x200B;\n<b>build</b> temple",
    ],
)
def test_markup_makes_no_difference(body):
    assert orders(f"orders for Aurel\n{body}") == BOTH


@pytest.mark.parametrize(
    "line",
    [
        "ask: is 2*3 or a_b_c ok? <b>",
        "ask: “why”  not **this** [sic] or a[i], [s] or [*]? ¯\\_(ツ)_/¯ #1 ~~",
        "ask: <b>see</b> [url=http://example.org]this[/url] [/plain] &amp;",
        "action: 👨\u200d👩\u200d👧 می\u200cروم",
        "give 35,000 to Brand: *with love*",
        "relief 2*3",
        "0101 build mine",
        "1.5 shares",
        "-5 gold",
        "build [great] temple",
    ],
)
def test_a_players_own_text_comes_through_as_typed(line):
    assert orders(f"orders for Aurel\n{line}") == [line]


@pytest.mark.parametrize(
    "line", ["**ask: a*b?**", "**ask:** a*b?", "[b]ask: a*b?[/b]", "<b>ask: a*b?</b>", "- _ask_: a*b?"]
)
def test_markup_round_free_text_is_not_part_of_it(line):
    assert orders(f"orders for Aurel\n{line}") == ["ask: a*b?"]


@pytest.mark.parametrize(
    "line", ["**Every turn:** tax high", "2. every turn: *tax high*", "[i]EVERY TURN[/i]:tax high"]
)
def test_every_turn_marks_a_standing_order(line):
    assert placed(only(f"orders for Aurel\n{line}")) == [("tax high", "post:2", True)]


def test_every_turn_over_a_list_is_refused_since_its_reach_is_unclear():
    [problem] = problems("orders for Aurel\nEvery turn:\n- tax high")
    assert problem.startswith('post:2: Write "every turn:" before each')


@pytest.mark.parametrize(
    ("gone", "listed"),
    [
        ("> tax low", ["> tax low"]),
        (">> a\n>>> b\n> c", [">> a", ">>> b", "> c"]),
        ("2. ~~tax low~~ # no", ["tax low"]),
        ("~~tax low\nrecruit~~", ["tax low", "recruit"]),
        ("~tax low~", ["~tax low~"]),
        ("t\u0336a\u0336x\u0336", ["tax"]),
        ("[S]tax low\n\nrecruit[/S]", ["tax low", "recruit"]),
        ("every turn: [strike]tax low[/strike]", ["tax low"]),
        ('[quote="[GM] Al, post: 1"]a\n[quote]end[/quote]\n[s]b[/quote]', ["a", "end", "[s]b"]),
        ("[quote author=Al date=1]orders for Brand[/quote]", ["orders for Brand"]),
        ("// tax low\n<!-- recruit\nguard 0101 -->\n/* quell 1 */", ["// tax low"]),
        ("- [ ] tax low\n☐ recruit", ["[ ] tax low", "☐ recruit"]),
        ("❌ tax low\nrecruit 🚫", ["❌ tax low", "recruit 🚫"]),
    ],
)
def test_quoted_and_struck_text_is_no_order_and_is_listed(gone, listed):
    block = only(f"orders for Aurel\ntax high\n{gone}\nbuild temple")
    assert ([line.text for line in block.lines], block.ignored) == (BOTH, listed)


def test_a_line_that_may_be_numbered_or_commented_out_is_refused():
    (problem,) = find_blocks("orders for Aurel\n#1 tax low", "post").blocks[0].problems
    assert "may number this line or comment it out" in problem.message


def test_a_struck_word_leaves_the_rest_of_its_line():
    assert orders("orders for Aurel\ntax ~~low~~ high\nbuild [s]mine[/s] temple") == BOTH


@pytest.mark.parametrize("old", ["~~{}~~", "~~\n{}\n~~", "[s]{}[/s]", "[quote=Al]\n{}\n[/quote]"])
def test_a_quoted_or_struck_block_is_no_block(old):
    assert orders(old.format("orders for Brand\ntax low") + "\norders for Aurel\ntax high") == ["tax high"]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("orders for A\n[quote]tax low\nbuild temple", "post:2: This [quote] has no partner"),
        ("orders for A\n~~tax low\nbuild temple", "post:2: This ~~ has no partner"),
        ("orders for A\ntax low[/s]", "post:2: This [/s] has no partner"),
        ("orders for A\nevery turn: [s]tax low", "post:2: This [s] has no partner"),
        ("[quote=Al]hello\norders for A\ntax low", "post:1: This [quote=Al] has no partner"),
        ("Al said: [quote]\norders for A\ntax low", "post:1: This [quote] has no partner"),
        ("[s]orders for A\ntax low", "post:1: This [s] has no partner"),
    ],
)
def test_a_quote_or_strike_without_its_partner_is_a_problem(text, start):
    [problem] = problems(text)
    assert problem.startswith(start)


def test_stray_tildes_in_talk_hide_no_block():
    assert orders("~~hello\norders for Aurel\ntax high\nend\nbye~~") == ["tax high"]


@pytest.mark.parametrize(
    "tail",
    [
        "**End of orders.**\nBye",
        "-- \nBob",
        "Sent from my iPhone",
        "On Mon, 4 Jan 2027, Al <al@example.org> wrote:\n> orders for Aurel\n> tax low",
        "On Mon, 4 Jan 2027 at 10:00, Al <\nal@example.org> wrote:\n\n> tax low",
        "On Monday, Al wrote:\norders for Aurel\ntax low",
        "Am 04.01.2027 um 10:00 schrieb Al:\n> tax low",
        "-----Original Message-----\norders for Aurel\ntax low",
        "Fra: Al <al@example.org>\nSendt: 3. januar 2027 09:00\nTil: GM\n\norders for Aurel\ntax low",
        "发件人：Al\n发送时间：2027年1月3日 9:00\n收件人：GM\n\norders for Aurel\ntax low",
        "пн, 4 янв. 2027 г. в 10:00, Al <al@example.org>:\norders for Aurel\ntax low",
        "Al said:\norders for Aurel\ntax low\n\nrecruit\nClick to expand...",
        "Quote from: Al on January 04, 2027, 10:00:00 AM\norders for Aurel\ntax low",
        "________________\nFrom: Al\nSent: Monday\n\norders for Aurel\ntax low",
    ],
)
def test_a_block_stops_at_its_end_a_signature_or_the_mail_that_it_answers(tail):
    block = only(f"orders for Aurel\ntax high\n\n{tail}")
    assert ([line.text for line in block.lines], block.ignored) == (["tax high"], [])


@pytest.mark.parametrize(
    "held",
    ["```\n{}\n```\n", "```{}```\n", "[code]{}[/code]\n", "[spoiler]\n{}\n[/spoiler]", "[list][*]{}[/list]"],
)
def test_a_block_ends_with_the_fence_or_box_that_holds_it(held):
    assert orders(held.format("orders for Aurel\ntax high\nbuild temple") + "Good luck, all") == BOTH


def test_a_block_ends_with_the_list_that_holds_it():
    assert orders("- orders for Aurel\n- tax high\n- build temple\n\nGood luck, all") == BOTH


def test_a_forwarded_mail_is_read():
    text = "See below\n---------- Forwarded message ---------\nFrom: Bob\nDate: Monday\n\norders for A\ntax high"
    assert orders(text) == ["tax high"]


@pytest.mark.parametrize("line", ["; tax low", "% tax low", "(tax low)", "[-] tax low", "/ tax low"])
def test_a_line_behind_an_unknown_sign_is_refused(line):
    [problem] = problems(f"orders for Aurel\n{line}")
    assert problem.startswith(f'post:2: It is unclear whether "{line}"')


@pytest.mark.parametrize("line", ["[ ] tax low", "> tax low", ">>> tax low"])
def test_a_block_of_only_unticked_or_quoted_lines_does_not_end_the_orders_in_force(line):
    assert "no orders here" in problems(f"orders for Aurel\n{line}")[0]


def test_blocks_on_one_line_do_not_keep_each_others_text():
    blocks = find_blocks("[*]orders for A[*]tax high[*]orders for B[*]tax low", "post").blocks
    assert [block.typed for block in blocks] == ["orders for A\ntax high", "orders for B\ntax low"]


def test_with_an_assumed_actor_a_text_without_a_header_is_one_block():
    assert orders("> orders for Brand\n\ntax high\nbuild temple\n-- \nBob", "Aurel") == BOTH
    assert only("Orders for turn 3\ntax high", "Aurel").turn == 3
    assert only("hello\norders for Brand\ntax high", "Aurel").actor == "Brand"
    assert find_blocks("tax high", "post").blocks == []


def test_an_empty_text_does_not_end_an_assumed_actors_orders():
    assert "no orders here" in problems("> tax high\n", "Aurel")[0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x" * (limits.LINE_LENGTH + 1), "post:2: This line is longer"),
        ("x\n" * (limits.ORDERS_PER_ACTOR + 9), f"post:{limits.ORDERS_PER_ACTOR + 2}: A block holds at most"),
        ("\n" * 1_000_000, "post: This has more than"),
    ],
    ids=["long line", "many orders", "many lines"],
)
def test_input_past_a_limit_is_one_problem(body, cause):
    [problem] = problems(f"orders for Aurel\n{body}")
    assert problem.startswith(cause)
