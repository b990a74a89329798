"""What the check-up calls columns, and the parts of a model: by the user's labels."""

from dataclasses import dataclass, replace

from logitcore.model.groups import Groups
from logitcore.model.recipe import Recipe
from logitcore.model.rewriting import written
from logitcore.model.spec import Term, View
from logitcore.model.syntax import Name, columns_in, parse_expression
from logitcore.model.variables import Variable


@dataclass(frozen=True)
class Names:
    view: View

    def column(self, name: str) -> str:
        return self.view.name_of(name)

    def expression(self, text: str) -> str:
        expression = parse_expression(text)
        return written(expression, {name: self.column(name) for name in columns_in(expression)})

    def term(self, term: Term) -> str:
        return ":".join(map(self.expression, term))

    def groups(self, groups: Groups) -> str:
        return ":".join(map(self.column, groups.factors))

    def axis(self, variable: Variable) -> str:
        """Only a column as it stands is in its own unit."""
        plain = isinstance(variable.source, Name) and variable.text == str(variable.source)
        return self.view.caption(variable.columns[0]) if plain else self.expression(variable.text)

    def coefficients(self, recipe: Recipe) -> list[str]:
        def relabelled(variable: Variable) -> Variable:
            shown = self.expression(variable.text)
            if shown == variable.label:
                return variable
            return replace(variable, text=str(Name(shown + " " * bool(variable.levels))))

        variables = {text: relabelled(variable) for text, variable in recipe.variables.items()}
        return replace(recipe, variables=variables).names
