/* The review of the match being shown. The full screen stays alive while it is made. */
#include "base/limits.h"
#include "tui/stop_at.h"
#include "tui/ui.h"

#define REVIEW_ID 1

static void on_reviewed(void *data, const SearchResult *result)
{
    Ui *ui = data;
    ui->state.has_review = ui->state.review.is_judged;
    ui->state.is_reviewing = FALSE;
}

void ui_start_review(Ui *ui)
{
    UiState *state = &ui->state;
    ui_drop_review(ui);
    review_init(&state->review, &state->match);
    if (ui->is_full_screen && !state->match.board.rules->is_solved) {
        ui->reviews = ui->reviews ?: search_pool_new_for_reviews(NULL);
        state->is_reviewing = TRUE;
        search_pool_submit(ui->reviews, &(SearchRequest){.id = REVIEW_ID,
                                                         .budget_ms = LIMIT_DURATION_MS,
                                                         .review = &state->review,
                                                         .done = on_reviewed,
                                                         .data = ui});
        return;
    }
    /* Lines come in order, so the next prompt has to wait. */
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.level = LEVEL_BEST});
    gint64 deadline_us = g_get_monotonic_time() + (gint64)LIMIT_PLAIN_REVIEW_MS * 1000;
    StopCheck stop = stop_at(&deadline_us);
    review_judge(&state->review, searcher, &stop);
    state->has_review = state->review.is_judged;
}

void ui_drop_review(Ui *ui)
{
    if (ui->reviews)
        search_pool_cancel(ui->reviews, REVIEW_ID);
    ui->state.has_review = ui->state.is_reviewing = FALSE;
}
