"""Help pages and usage errors. typer's own are in English only, and cut Chinese lines short."""

from difflib import get_close_matches
from itertools import groupby
from typing import Any, TypeAlias

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from hqbot.cli import grid, terminal
from hqbot.cli.terminal import plain
from hqbot.errors import HqError
from hqbot.locales import t

Context: TypeAlias = Any  # typer keeps the class that it passes to commands private
_TYPERS_OPTIONS = ("help", "install_completion", "show_completion")
_NAME_CELLS = 11


class _InOurWords:
    def format_help(self, ctx: Context, formatter: object) -> None:
        show_help(ctx)

    def parse_args(self, ctx: Context, args: list[str]) -> Any:
        try:
            return super().parse_args(ctx, args)  # type: ignore[misc]
        except typer.TyperException as error:
            raise _misuse(ctx, error) from None


class Command(_InOurWords, TyperCommand):
    pass


class Group(_InOurWords, TyperGroup):
    def resolve_command(self, ctx: Context, args: list[str]) -> tuple[str | None, Any, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except typer.TyperException:
            if near := get_close_matches(args[0], self.commands, n=2, cutoff=0.7):
                raise HqError(t("usage.near_command", name=args[0], near=" / ".join(near))) from None
            raise HqError(t("usage.no_command", name=args[0], command=ctx.command_path)) from None


def _misuse(context: Context, error: typer.TyperException) -> HqError:
    parameter, option = getattr(error, "param", None), getattr(error, "option_name", None)
    if parameter and not error.message:
        fault = t("usage.missing", name=_name(parameter))
    elif parameter and parameter.type_descriptor.choices:
        fault = t("usage.no_choice")
    elif parameter:
        fault = _bad_value(parameter)
    elif known := [one for one in _parameters(context, TyperOption) if option in one.opts]:
        fault = _bad_value(known[0])
    else:
        fault = t("usage.no_option", name=option) if option else t("usage.too_many")
    return HqError(t("usage.misuse", fault=fault, usage=_synopsis(context)))


def _bad_value(parameter: TyperArgument | TyperOption) -> str:
    name = _name(parameter)
    if parameter.min is None:
        return t("usage.bad_value", name=name)
    if parameter.max is None:
        return t("usage.at_least", name=name, min=parameter.min)
    return t("usage.between", name=name, min=parameter.min, max=parameter.max)


def show_help(context: Context) -> None:
    term, command = terminal.of(context), context.command
    term.console.print(plain(t("usage.synopsis", usage=_synopsis(context)), "bold"))
    term.console.print(plain(f"\n{command.help}"))
    commands = command.commands.values() if isinstance(command, Group) else ()
    sections = {
        panel if isinstance(panel, str) else t("usage.commands"): [(one.name, one.help) for one in group]
        for panel, group in groupby(commands, lambda one: getattr(one, "rich_help_panel", None))
    }
    arguments = _parameters(context, TyperArgument)
    sections[t("usage.arguments")] = [(_name(one), one.help) for one in arguments if one.help]
    sections[t("usage.options")] = [_option_row(one) for one in _parameters(context, TyperOption)]
    for title, rows in sections.items():
        if rows:
            term.say(f"\n{title}", "bold")
            cells = [(plain(f"  {name} ", "cyan"), plain(text or "")) for name, text in rows]
            grid.show(term, cells, least_widths=[_NAME_CELLS])


def _option_row(option: TyperOption) -> tuple[str, str | None]:
    label = _with_value(", ".join(sorted(option.opts, key=len)), option)
    return label, t(f"usage.{option.name}") if option.name in _TYPERS_OPTIONS else option.help


def _synopsis(context: Context) -> str:
    if isinstance(context.command, Group):
        return f"{context.command_path} COMMAND"
    words = [context.command_path]
    for argument in _parameters(context, TyperArgument):
        words.append(_name(argument) if argument.required or argument.metavar else f"[{_value(argument)}]")
    words += (f"[{_with_value(one.opts[0], one)}]" for one in _parameters(context, TyperOption) if one.name != "help")
    return " ".join(words)


def _parameters(context: Context, kind: type) -> list[Any]:
    return [one for one in context.command.get_params(context) if isinstance(one, kind)]


def _name(parameter: TyperArgument | TyperOption) -> str:
    return parameter.opts[0] if isinstance(parameter, TyperOption) else _value(parameter)


def _with_value(label: str, option: TyperOption) -> str:
    return label if option.is_flag else f"{label} {_value(option)}"


def _value(parameter: TyperArgument | TyperOption) -> str:
    choices = "|".join(choice.value for choice in parameter.type_descriptor.choices or ())
    return parameter.metavar or choices or parameter.name.upper()
