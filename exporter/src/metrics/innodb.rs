//! Flushing, doublewrite, the buffer pool and settings.

use super::exposition::{Exposition, declare};
use crate::mysql::monitors::FLUSH_TYPES;
use crate::sampler::snapshot::{Sample, Snapshot};

declare! {
    FLUSHED_PAGES: Counter "mysqlio_flushed_pages_total" ["type"]
        "Pages flushed by the server's own count: sync, adaptive, background or lru. Only where that monitor is enabled.";
    REDO_SPACE_WAITS: Counter "mysqlio_redo_space_waits_total" []
        "Times that a writer waited for redo space. Only on MySQL, and where that monitor is enabled.";
    DOUBLEWRITE_PAGES: Counter "mysqlio_doublewrite_pages_total" []
        "Pages written through the doublewrite buffer.";
    DOUBLEWRITE_WRITES: Counter "mysqlio_doublewrite_writes_total" []
        "Batches written through the doublewrite buffer.";
    DOUBLEWRITE_LIMIT: Gauge "mysqlio_doublewrite_batch_limit_pages" []
        "The most pages in one doublewrite batch. Absent where doublewrite is off.";
    POOL_PAGES: Gauge "mysqlio_buffer_pool_pages" ["state"]
        "Pages in the buffer pool: dirty, free, and the total that includes them.";
    DISK_READS: Counter "mysqlio_buffer_pool_disk_reads_total" []
        "Page requests that the buffer pool could not serve.";
    FREE_PAGE_WAITS: Counter "mysqlio_buffer_pool_free_page_waits_total" []
        "Times that a thread waited for a free page.";
    HISTORY_LIST: Gauge "mysqlio_history_list_length" []
        "Committed transactions whose undo is not yet purged.";
    TABLESPACES: Gauge "mysqlio_tablespaces" []
        "InnoDB tablespaces, counted hourly. Only with --collector.tablespaces.";
    SETTING: Gauge "mysqlio_setting" ["name"]
        "A server variable, in the server's own unit. Off is 0 and on is 1.";
    SETTING_INFO: Gauge "mysqlio_setting_info" ["name", "value"]
        "A server variable whose value is a word.";
    DIRECT_IO: Gauge "mysqlio_direct_io_enabled" []
        "Whether InnoDB is set to bypass the page cache for its data files.";
}

/// Adds these metrics.
pub fn render(snapshot: &Snapshot, sample: &Sample, out: &mut Exposition) {
    let (counters, status, settings) = (&snapshot.counters, &sample.status, &sample.settings);
    if snapshot.has_checkpoints() {
        for ((name, _), pages) in FLUSH_TYPES.iter().zip(&counters.flushed_pages) {
            out.add(&FLUSHED_PAGES, &[name], pages.total());
        }
        out.add(&REDO_SPACE_WAITS, &[], counters.redo_space_waits.total());
        out.add(&DOUBLEWRITE_PAGES, &[], counters.doublewrite_pages.total());
        out.add(
            &DOUBLEWRITE_WRITES,
            &[],
            counters.doublewrite_writes.total(),
        );
        out.add(&DOUBLEWRITE_LIMIT, &[], settings.doublewrite_batch_pages());
        out.add(&DIRECT_IO, &[], settings.direct_io());
    }
    out.add(&POOL_PAGES, &["dirty"], status.dirty_pages);
    out.add(&POOL_PAGES, &["free"], status.free_pages);
    out.add(&POOL_PAGES, &["total"], status.total_pages);
    out.add(&DISK_READS, &[], counters.disk_reads.total());
    out.add(&FREE_PAGE_WAITS, &[], counters.free_page_waits.total());
    out.add(&HISTORY_LIST, &[], snapshot.history_list_length);
    out.add(&TABLESPACES, &[], snapshot.tablespaces);
    for (name, value) in settings.numeric() {
        out.add(&SETTING, &[name], value);
    }
    for (name, value) in settings.textual() {
        out.add(&SETTING_INFO, &[name, value], true);
    }
}
