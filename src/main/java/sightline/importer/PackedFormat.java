package sightline.importer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import sightline.util.Executables;

/** A format that holds a trace but cannot be opened directly, with the command that unpacks it. */
enum PackedFormat {
    TAR("\\.(tar(\\.\\w+)?|tgz)", "(?s).{257}ustar", "tar -xf %s"),
    GZIP("", "\u001f\u008b", "gzip -dc %s > %s"),
    ZSTD("", "\\(\u00b5/\u00fd", "zstd -dc %s > %s"),
    XZ("", "\u00fd7zXZ", "xz -dc %s > %s"),
    BZIP2("", "BZh\\d1AY", "bzip2 -dc %s > %s"),
    ZIP("", "PK\u0003\u0004", "unzip %s"),
    QDSTRM(
            "\\.qdstrm",
            "",
            "QdstrmImporter --input-file %s (it is in the host directory of the nsys version that recorded it)");

    private static final int HEADER_SIZE_BYTES = 262;

    private final String extensionPattern;
    private final String headerPattern;
    private final String commandTemplate;

    /** An empty pattern matches no file. */
    PackedFormat(String extensionPattern, String headerPattern, String commandTemplate) {
        this.extensionPattern = extensionPattern;
        this.headerPattern = headerPattern;
        this.commandTemplate = commandTemplate;
    }

    static Optional<PackedFormat> detectFormat(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            String header = new String(input.readNBytes(HEADER_SIZE_BYTES), StandardCharsets.ISO_8859_1);
            return Arrays.stream(values())
                    .filter(format -> format.matchesFile(file, header))
                    .findFirst();
        }
    }

    private boolean matchesFile(Path file, String header) {
        return (!extensionPattern.isEmpty() && file.toString().matches("(?is).*" + extensionPattern))
                || (!headerPattern.isEmpty()
                        && Pattern.compile(headerPattern).matcher(header).lookingAt());
    }

    /** Returns the shell command that unpacks {@code file}, which must be of kind {@link FileKind#PACKED}. */
    static String formatUnpackCommand(Path file) {
        try {
            String unpacked = file.toString().replaceFirst("(?i)\\.(gz|zstd?|xz|bz2)$", "");
            Path target = Path.of(unpacked.equals(file.toString()) ? unpacked + ".unpacked" : unpacked);
            return detectFormat(file)
                    .orElseThrow()
                    .commandTemplate
                    .formatted(Executables.quotePath(file), Executables.quotePath(target));
        } catch (IOException failure) {
            throw InputFiles.createReadError(file, failure);
        }
    }
}
