"""What simulated guests mean to happen. They pool what their cards showed, so that the result is known."""


class LuckyTown:
    """Each night the killers attack a plain townsperson, and each day a killer is voted out."""

    HOUSE_RULES = ()

    def __init__(self, *, takes_the_chair=False, remarks=2):
        """`remarks` is how much the table says in a discussion, before it calls for the vote."""
        self.takes_the_chair, self.remarks = takes_the_chair, remarks
        self.roles, self.out = {}, set()

    def dealt(self, role):
        return [name for name, own in self.roles.items() if own == role]

    def living(self, role):
        return [name for name in self.dealt(role) if name not in self.out]

    @property
    def suspect(self):
        return self.living("killer")[0]

    @property
    def scapegoat(self):
        """Whom the killers accuse, and the medic saves."""
        return self.living("town")[-1]

    def accused_by(self, name):
        return self.scapegoat if self.roles[name] == "killer" else self.suspect

    def target(self, role, look):
        """A role's choice in its first or second look of a night, if it has one."""
        return {"killer": self.living("town")[0], "medic": self.scapegoat, "police": self.suspect}.get(role)

    def deaths(self):
        """In order."""
        return [name for pair in zip(self.dealt("town"), self.dealt("killer"), strict=False) for name in pair]


class Romance(LuckyTown):
    """Cupid links the hunter to a townsperson, and is attacked by the one killer and healed by the witch.

    The table votes that townsperson out. The hunter dies of grief, and shoots the killer.
    """

    HOUSE_RULES = ("cast=killer,witch,hunter,cupid",)

    @property
    def lovers(self):
        return self.dealt("town")[0], self.dealt("hunter")[0]

    @property
    def scapegoat(self):
        return self.lovers[0]

    def accused_by(self, name):
        return self.suspect if name in self.lovers else self.scapegoat

    def target(self, role, look):
        cupid = self.dealt("cupid")[0]
        return {"cupid": self.lovers, "killer": (cupid, None), "witch": (None, cupid)}.get(
            role, (None, None)
        )[look]

    def deaths(self):
        return [*self.lovers, *self.dealt("killer")]
