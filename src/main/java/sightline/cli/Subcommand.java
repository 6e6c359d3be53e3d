package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sightline.storage.cache.IndexCache;
import sightline.util.SizeParser;
import sightline.util.UserDirectories;

/** A command whose options are parsed. Subclasses inherit the help settings and the options of the cache. */
@Command(
        mixinStandardHelpOptions = true,
        versionProvider = SightlineCommand.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n")
abstract class Subcommand {
    /** The position of inherited options in the help. */
    static final int LAST = 100;

    @Option(
            names = "--cache",
            paramLabel = "DIR",
            order = LAST + 1,
            description = "The directory for indexes and exports. Default: $$SIGHTLINE_CACHE, or ~/.cache/sightline.")
    private @Nullable Path cacheDirectory;

    @Option(
            names = "--cache-size",
            paramLabel = "SIZE",
            order = LAST + 2,
            description = "Its size limit. Default: $$SIGHTLINE_CACHE_SIZE, or 4GB.")
    private @Nullable String cacheSize;

    @Option(
            names = {"-q", "--quiet"},
            order = LAST + 3,
            description = "Print no progress and no notes to standard error, only errors.")
    private boolean quiet;

    private @Nullable IndexCache cache;

    /** Returns the exit status. Throws {@code IOException} if the output cannot be written. */
    abstract int execute(Terminal terminal) throws IOException;

    final int executeAndClose(Terminal terminal) throws IOException {
        try (IndexCache opened = openCache()) {
            cache = opened;
            return execute(quiet ? terminal.withQuietMode() : terminal);
        }
    }

    private IndexCache openCache() {
        return new IndexCache(
                Optional.ofNullable(cacheDirectory)
                        .or(() -> findVariable("SIGHTLINE_CACHE").map(Path::of))
                        .orElseGet(UserDirectories::getCacheDirectory),
                Optional.ofNullable(cacheSize)
                        .or(() -> findVariable("SIGHTLINE_CACHE_SIZE"))
                        .map(text -> SizeParser.parseBytes("The cache size", text))
                        .orElse(IndexCache.DEFAULT_MAX_BYTES));
    }

    private static Optional<String> findVariable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    /** All runs of a command share the cache, so that none evicts another. */
    final IndexCache getCache() {
        return Objects.requireNonNull(cache);
    }
}
