package sightline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.model.Run;
import sightline.query.QueryRunner;
import sightline.query.SqlSession;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.TextFiles;

@Command(
        name = "query",
        description = "Run SQL on the table events, and on any report.",
        footer = {
            "  sightline query run.sqlite -e \"SELECT kind, count(*) FROM events GROUP BY kind\"",
            "  sightline query ranks/ --nvtx step --file gaps.sql -f csv",
            "  sightline query run.sqlite -e 'SHOW TABLES'"
        })
final class QueryCommand extends TraceCommand {
    private static final int MAX_QUERY_BYTES = 1 << 20;

    @Parameters(paramLabel = "PATH", arity = "1..*", description = PATHS)
    private List<Path> paths = List.of();

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "SQL",
            description = "The query, in DuckDB's dialect. Default: standard input.")
    private @Nullable String sql;

    @Option(names = "--file", paramLabel = "FILE", description = "Read the query from this file.")
    private @Nullable Path file;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) throws IOException {
        SqlSession.preloadLibrary();
        Scope scope = scopeOptions.createScope();
        String query = readQuery(terminal);
        Run run = openRun(paths, terminal);
        Table result =
                terminal.withProgress(progress -> QueryRunner.runQuery(new AnalysisCache(run), scope, query, progress));
        if (!result.columns().isEmpty()) {
            output.writeTables(output.selectRows(List.of(result), true, terminal), run.getFiles(), terminal);
        }
        return Cli.SUCCESS;
    }

    private String readQuery(Terminal terminal) {
        if (sql != null && file != null) {
            throw new BadInputException("Give the query with -e or with --file, not both.");
        }
        if (sql != null) {
            return sql;
        }
        String source = file == null ? "Standard input" : file.toString();
        try (InputStream in = file == null ? terminal.in() : Files.newInputStream(file)) {
            return TextFiles.readText(in, source, MAX_QUERY_BYTES);
        } catch (IOException failure) {
            throw new BadInputException(
                    source + " cannot be read: " + BadInputException.formatReason(failure) + ".", failure);
        }
    }
}
