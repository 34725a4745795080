/* Has libsoup turn one response into bytes: the status line, the headers and any chunks. It works
 * in memory, because on a socket libsoup leaks descriptors, never times out and bounds nothing. */
#pragma once

#include "web/http/response.h"

typedef struct HttpEncoder HttpEncoder;

typedef struct {
    guint status;
    gboolean is_head; /* The response to HEAD has no body. */
    gboolean is_http_1_0;
} HttpEncoderOptions;

/* Appends the head, and the body unless that is a stream. The context is for encoders alone, which
 * run it only inside their own calls. */
HttpEncoder *http_encoder_new(GMainContext *context, const HttpResponse *response,
                              HttpEncoderOptions options, GString *out);
void http_encoder_free(HttpEncoder *encoder);

/* Appends a piece of a download. An empty piece ends it. */
void http_encoder_add(HttpEncoder *encoder, const GString *piece, GString *out);
