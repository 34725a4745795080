/* /play: turns the connection into a WebSocket, which the game loop then serves. */
#include "web/routes/routes.h"

gboolean route_check_play(const RouteContext *context, GError **error)
{
    const WebState *state = context->state;
    return access_check_play(&state->access, state->is_joinable ? &state->game_address : NULL,
                             context->request, error);
}

gboolean route_play(RouteContext *context, GError **error)
{
    if (!route_check_play(context, error))
        return FALSE;
    if (!context->request->websocket_key)
        return http_fail(error, HTTP_ERROR_BAD_REQUEST,
                         "/play is a WebSocket of version 13; a proxy must pass on the Upgrade and "
                         "Connection headers");
    context->reply->is_upgrade = TRUE;
    return TRUE;
}
