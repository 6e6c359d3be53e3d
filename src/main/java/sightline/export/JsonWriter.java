package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes an object with an array of row objects for each report, one row per line. */
final class JsonWriter {
    private JsonWriter() {}

    static void writeJson(List<Table> tables, OutputLimits limits, Writer out) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (JsonGenerator json = factory.createGenerator(new RowPerLineContext(), out)) {
            json.writeStartObject();
            for (Table table : tables) {
                json.writeArrayPropertyStart(table.name());
                for (Row row : limits.limitRows(table)) {
                    writeJson(table.columns(), row, json);
                }
                json.writeEndArray();
            }
            json.writeEndObject();
        } catch (JacksonIOException failure) {
            throw failure.getCause();
        }
        out.write('\n');
    }

    private static final class RowPerLineContext extends ObjectWriteContext.Base {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter(
                            Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.NONE))
                    .withArrayIndenter(new DefaultIndenter("  ", "\n"))
                    .withObjectIndenter(DefaultPrettyPrinter.NopIndenter.instance());
        }
    }

    private static void writeJson(List<Column> columns, Row row, JsonGenerator json) {
        json.writeStartObject();
        for (int i = 0; i < columns.size(); i++) {
            json.writeName(columns.get(i).name());
            if (row.getCell(i) == null) {
                json.writeNull();
            } else if (row.getCell(i) instanceof Number number) {
                json.writeNumber(columns.get(i).formatRaw(number));
            } else {
                json.writeString(row.getText(i));
            }
        }
        json.writeEndObject();
    }
}
