"""How the chronicle tells these rules' outcomes."""

from turnledger.domain import kit, warfare

STORYTELLING = kit.Storytelling(
    fighting=(*warfare.FIGHTING, "losses", "destroyed"),
    works=(
        kit.LongWork(
            ("actor", "work", "province"),
            begins=("project_started",),
            goes_on=("aid_received", "project_taken_up"),
            ends=("project_finished", "built", "work_raised", "project_closed", "project_cancelled"),
        ),
        kit.LongWork(
            ("province",),
            begins=("colony_founded",),
            goes_on=("settlers_came",),
            ends=("colony_self_sufficient", "colony_collapsed"),
        ),
    ),
    wordings={
        **warfare.WORDINGS,
        "project_started": ("{actor} starts on “{work}”[ in {province}].", "Work begins on “{work}”[ in {province}]."),
        "project_finished": (
            "{actor} completes “{work}”[ in {province}].",
            "The officials of {actor} see “{work}” through[ in {province}].",
            "The work on “{work}”[ in {province}] is done.",
        ),
        "aid_received": ("{ally} lends a hand with “{work}”[ in {province}].", "Help comes from {ally} for “{work}”."),
        "built": (
            "{actor} finishes its {work} in {province}.",
            "{actor} completes work on the {work} in {province}.",
            "The builders of {actor} complete the {work} of {province}.",
        ),
        "business_opened": (
            "{actor} opens {work} in {province}.",
            "{work} begins to trade in {province}, for {actor}.",
        ),
        "business_expanded": ("{actor} enlarges {business}.", "{actor} puts more money into {business}."),
        "immigrated": (
            "{province} draws {people},000 people from {source}.",
            "Some {people},000 people leave {source} for a life in {province}.",
        ),
        "settlers_came": (
            "{people},000 settlers leave {source} for {province}.",
            "{province} takes in {people},000 settlers from {source}.",
            "Wagons from {source} bring {people},000 more to {province}.",
        ),
        "population_changed": (
            "The population of {province} {way} by {people},000.",
            "In {province}, the count of heads {way} by {people},000.",
        ),
        "colony_founded": (
            "{actor} founds a {type} colony in {province}.",
            "A {type} colony of {actor} takes root in {province}, with help from {parent}.",
        ),
        "colony_self_sufficient": ("{province} becomes self-sufficient.", "{province} learns to stand alone."),
        "trained": ("{province} adds {men} {type} to {unit}.", "{unit} takes in {men} {type} from {province}."),
        "recruited": ("Recruiters go through {province}.", "{province} finds {recruits} more men for the colours."),
        "ship_launched": ("{ship} is launched in {province}.", "The shipwrights of {province} finish {ship}."),
    },
)
