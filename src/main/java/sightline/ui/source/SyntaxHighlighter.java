package sightline.ui.source;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.scene.text.Text;
import sightline.ui.widget.Widgets;

/** Splits a single line into code, directive and comment. */
final class SyntaxHighlighter {
    private static final Pattern DIRECTIVE =
            Pattern.compile("(?i)[!c*]\\$(acc|omp|cuf)\\b|#\\s*pragma\\b|\\b_Pragma\\b");
    private static final String QUOTED = "\"[^\"]*+\"|'[^']*+'";
    private static final Pattern FORTRAN_COMMENT = Pattern.compile(QUOTED + "|(!)");
    private static final Pattern C_COMMENT = Pattern.compile(QUOTED + "|(//|/\\*(?!.*\\*/.*\\S)|^\\s*\\*(?: |/|$))");

    private SyntaxHighlighter() {}

    static List<Text> highlightLine(String line, boolean fortran) {
        Matcher directive = DIRECTIVE.matcher(line);
        int comment = (fortran ? FORTRAN_COMMENT : C_COMMENT)
                .matcher(line)
                .results()
                .filter(match -> match.group(1) != null)
                .mapToInt(match -> match.start(1))
                .findFirst()
                .orElse(line.length());
        boolean isDirective = directive.find() && directive.start() <= comment;
        int end = isDirective ? directive.start() : comment;
        return List.of(
                Widgets.withStyle(new Text(line.substring(0, end)), "code"),
                Widgets.withStyle(new Text(line.substring(end)), "code", isDirective ? "directive" : "comment"));
    }
}
