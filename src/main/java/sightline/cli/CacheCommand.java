package sightline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.storage.cache.IndexCache;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Units;

@Command(
        name = "cache",
        description = "List the indexes in the cache, or delete them.",
        footer = {"  sightline cache", "  sightline cache --clear"})
final class CacheCommand extends Subcommand {
    private static final List<Column> COLUMNS = List.of(
            Column.createBytes("Size (bytes)").withRole(Role.TOTAL),
            Column.createText("Last Used").withRole(Role.QUALIFIER),
            Column.createName("Trace"));

    @Option(names = "--clear", description = "Delete all indexes and exports that no command or window is using.")
    private boolean clear;

    @Mixin
    private OutputOptions output;

    @Override
    int execute(Terminal terminal) throws IOException {
        IndexCache cache = getCache();
        List<Diagnostic> diagnostics = new ArrayList<>();
        if (clear) {
            if (!cache.listEntries().isEmpty() && !Files.isWritable(cache.getDirectory())) {
                throw new BadInputException(
                        "The cache " + cache.getDirectory() + " cannot be cleared, since it is read-only.");
            }
            List<IndexCache.Usage> deleted =
                    cache.listEntries().stream().filter(cache::deleteEntry).toList();
            diagnostics.add(DiagnosticCode.CACHE_CLEARED.create(deleted.size(), formatSize(deleted)));
        }
        List<IndexCache.Usage> entries = cache.listEntries();
        diagnostics.add(DiagnosticCode.CACHE_USAGE.create(
                cache.getDirectory().toString(), formatSize(entries), Units.formatBytes(cache.getMaxBytes())));
        List<Row> rows = entries.stream()
                .map(entry -> Row.fromCells(
                        entry.sizeBytes(),
                        entry.lastUsed().truncatedTo(ChronoUnit.SECONDS).toString(),
                        entry.source()))
                .toList();
        output.writeTables(
                output.selectRows(
                        List.of(new Table(
                                "cache",
                                clear && !rows.isEmpty() ? "Indexes in use" : "Indexes",
                                COLUMNS,
                                rows,
                                diagnostics)),
                        true,
                        terminal),
                List.of(),
                terminal);
        return Cli.SUCCESS;
    }

    private static String formatSize(List<IndexCache.Usage> entries) {
        return Units.formatBytes(
                entries.stream().mapToLong(IndexCache.Usage::sizeBytes).sum());
    }
}
