package sightline.ui.source;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import sightline.util.BadInputException;

/** The lines of a source file, numbered as a compiler numbers them. */
record SourceText(Path file, List<String> lines) {
    private static final long MAX_FILE_SIZE_BYTES = 64 << 20;
    private static final int TAB_STOP = 8;
    private static final int MAX_LINE_LENGTH = 400;

    /** A directive, a macro that may expand to one, or a loop that the compiler offloads by itself. */
    private static final Pattern DIRECTIVE =
            Pattern.compile("(?i:(pragma\\W+|\\$\\s*)acc\\b|\\bdo\\s+concurrent\\b)|ACC|GPU_|_GPU|PARALLEL|OFFLOAD");

    /** A construct's events can have the line of its loop, or of a continuation line. */
    private static final int MAX_LINES_AFTER_DIRECTIVE = 3;

    boolean isNearDirective(int lineNumber) {
        return lineNumber <= lines.size()
                && lines.subList(Math.max(0, lineNumber - 1 - MAX_LINES_AFTER_DIRECTIVE), lineNumber).stream()
                        .anyMatch(line -> DIRECTIVE.matcher(line).find());
    }

    static SourceText readFile(Path file) {
        try {
            if (Files.size(file) > MAX_FILE_SIZE_BYTES) {
                throw new BadInputException(file + " is too large to be a source file.");
            }
            // Invalid UTF-8, as in the comments of old Fortran, becomes replacement characters and never consumes a
            // line end.
            return new SourceText(
                    file,
                    new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                            .lines()
                            .map(SourceText::sanitizeLine)
                            .toList());
        } catch (IOException failure) {
            throw new BadInputException(file + " cannot be read.", failure);
        }
    }

    private static String sanitizeLine(String line) {
        StringBuilder sanitized = new StringBuilder();
        for (int index = 0; index < line.length() && sanitized.length() < MAX_LINE_LENGTH; index++) {
            char character = line.charAt(index);
            if (character == '\t') {
                sanitized.append(" ".repeat(TAB_STOP - sanitized.length() % TAB_STOP));
            } else if (character != '\uFEFF') {
                sanitized.append(Character.isISOControl(character) ? ' ' : character);
            }
        }
        return sanitized.toString();
    }

    boolean isFortran() {
        return file.toString().toLowerCase(Locale.ROOT).matches(".*\\.(f|for|ftn|fpp|f\\d\\d|cuf)");
    }
}
