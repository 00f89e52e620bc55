from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from slc.kernel.access.roles import Scope
from slc.kernel.api.fields import misnamed
from slc.kernel.api.filtering import check_filters
from slc.kernel.api.views import checked
from slc.kernel.outbox import feed

PAGE_LIMIT = 1000


class FeedQuery(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, max_value=2**63 - 1, default=0)
    limit = serializers.IntegerField(min_value=1, default=100, help_text="A page holds up to 1,000.")
    channel = serializers.CharField(default="", allow_blank=True)


class EventSerializer(serializers.Serializer):
    cursor = serializers.IntegerField()
    channel = serializers.CharField()
    payload = serializers.DictField(source="event.payload")


class EventPageSerializer(serializers.Serializer):
    results = EventSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class FeedView(APIView):
    """Every published fact, in order. Keep the last `cursor` and pass it as `after`."""

    read_scope = Scope.EVENTS_READ

    @extend_schema(operation_id="events_list", parameters=[FeedQuery], responses=EventPageSerializer)
    def get(self, request: Request) -> Response:
        if "cursor" in request.query_params and "after" not in request.query_params:
            # Ignored, it would start the feed again on every call.
            raise misnamed("cursor", "after")
        check_filters(request.query_params, ["channel"])
        query = checked(FeedQuery, request.query_params)
        limit = min(query["limit"], PAGE_LIMIT)
        rows = feed.read(after=query["after"], limit=limit + 1, channel=query["channel"])
        following = None
        if len(rows) > limit:
            following = replace_query_param(request.build_absolute_uri(), "after", rows[limit - 1].cursor)
        results = [
            {"cursor": row.cursor, "channel": row.channel, "payload": row.event.payload}
            for row in rows[:limit]
        ]
        return Response({"results": results, "next": following})


urlpatterns = [path("events/", FeedView.as_view(), name="events")]
