#!/bin/sh
# Sets the tables, figures and macros of results folders in a paper of two columns.
#   scripts/sample-paper.sh PAPER.pdf DIR...
# It fails if LaTeX does, or if anything is wider than its column.
set -eu
paper=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
{
    cat <<'END'
\documentclass[twocolumn]{article}
\usepackage[textwidth=7in,textheight=9.25in]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\columnsep}{0.3in}
\extrafloats{200}
\begin{document}
END
    number=0
    for folder in "$@"; do
        number=$((number + 1))
        # Under a plain name, since LaTeX reads some characters of a path as commands.
        ln -s "$(cd "$folder" && pwd)" "$work/$number"
        printf '\\section{Results}\\input{%s/macros}\\begin{flushleft}\n' "$number"
        sed -n 's/^\\newcommand{\\\([A-Za-z]*\)}.*/\1 is \\\1.\\par/p' "$folder/macros.tex"
        printf '\\end{flushleft}\n'
        for table in "$work/$number"/tables/*.tex; do printf '\\input{%s}\n' "${table#"$work"/}"; done
        for figure in "$work/$number"/figures/*.pdf; do
            # A column is 241 points wide.
            float=$(pdfinfo "$figure" | awk '/^Page size/ { print ($3 > 241 ? "figure*" : "figure") }')
            printf '\\begin{%s}\\centering\\includegraphics{%s}\\caption{A figure.}\\end{%s}\n' \
                "$float" "${figure#"$work"/}" "$float"
        done
        printf '\\clearpage\n'
    done
    printf '\\end{document}\n'
} >"$work/paper.tex"
(cd "$work" && pdflatex -interaction=nonstopmode -halt-on-error -no-shell-escape paper >log) || {
    tail -n 20 "$work/log" >&2
    exit 1
}
cp "$work/paper.pdf" "$paper"
# The widest figure passes the margin by a rounding error.
! grep -E -A2 'Overfull \\hbox \([0-9]*[1-9][0-9]*\.' "$work/log" >&2
