"""A step's action in words."""

from deskwise.schemas.entry import Step, placeholder

# A step stands on one line, but these keys are part of what is typed.
_SHOWN = str.maketrans({"\n": "[Enter]", "\t": "[Tab]"})


def action_of(step: Step) -> str:
    """A step's exact action, like `type "total" in "Search"`. Empty for prose."""
    target = f'"{step.target}"' if step.target else ""
    match step.action:
        case None:
            return ""
        case "key" if step.copies:
            return f"copy {placeholder(step.copies)}"
        case "key":
            return f"press {step.text}" + (f" to enter {placeholder(step.enters)}" if step.enters else "")
        case "type":
            value = f'"{step.text.translate(_SHOWN)}"' if step.text else "the value"
            example = " (an example value)" if step.parameter and step.text and step.text[0] != "{" else ""
            return f"type {value}{example}{' in ' + target if target else ''}"
        case "scroll":
            return " ".join(filter(None, ["scroll", step.text, target and f"in {target}"]))
        case "drag":
            return " ".join(filter(None, ["drag", target, step.text and f'to "{step.text}"']))
        case _:
            row = f' in the row of "{step.row}"' if step.row else ""
            held = f" with {'+'.join(step.modifiers)}" if step.modifiers else ""
            return f"{step.action.replace('_', '-')} {target}".strip() + row + held
