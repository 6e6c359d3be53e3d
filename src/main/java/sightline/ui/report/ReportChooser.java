package sightline.ui.report;

import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.ListCell;
import org.controlsfx.control.SearchableComboBox;
import org.jspecify.annotations.Nullable;
import sightline.report.Report;
import sightline.ui.widget.Widgets;

/** A searchable drop-down list of reports. The first one is selected initially. */
public final class ReportChooser extends SearchableComboBox<Report> {
    private final ReadOnlyObjectWrapper<Report> report = new ReadOnlyObjectWrapper<>();

    /** {@code focusTable} runs after each choice, since any key would open the search again while this has the focus. */
    public ReportChooser(List<Report> reports, Runnable focusTable) {
        setOnHidden(_ -> Platform.runLater(focusTable));
        valueProperty().addListener((_, _, value) -> Optional.ofNullable(value).ifPresent(report::set));
        setId("report");
        getStyleClass().add("report-chooser");
        getItems().setAll(reports);
        setVisibleRowCount(reports.size());
        setConverter(Widgets.createConverter(report -> report.title() + " (" + report.name() + ")"));
        setCellFactory(_ -> new ReportCell());
        getSelectionModel().selectFirst();
    }

    /** Returns the selected report. Unlike the value, it is not null while the user types a search. */
    public ReadOnlyObjectProperty<Report> reportProperty() {
        return report.getReadOnlyProperty();
    }

    public Report getReport() {
        return report.get();
    }

    private static final class ReportCell extends ListCell<Report> {
        @Override
        protected void updateItem(@Nullable Report report, boolean empty) {
            super.updateItem(report, empty);
            setText(report == null ? null : report.title());
            setGraphic(report == null ? null : Widgets.createLabel(report.name(), "report-name"));
        }
    }
}
