"""The front door. Its calls are grouped by what they are about."""

from contextlib import AsyncExitStack

from cohortsim.events.delivery import Handler
from cohortsim.models.shared.accounts import today
from cohortsim.telemetry.metrics import gauge
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.runs.forgetting import Forgetting
from cohortsim_services.runs.starts import Starts


class Service(Forgetting, Starts):
    api = rpc.DESCRIPTOR.services_by_name["RunsService"]
    reads = (
        events.HistoryExtended,
        events.CourseFitted,
        events.RunRequested,
        events.RunPlanned,
        events.RunStarted,
        events.TasksChecked,
        events.PrototypeRequested,
        events.AttemptsRequested,
        events.AttemptsJudged,
        events.ModelCalled,
        events.TokensCounted,
    )

    async def prepare(self, resources: AsyncExitStack) -> str:
        log, accounts = self.replica.log, self.replica.accounts

        def unretried() -> int:
            return len(log.ids(events.EventDeadLettered)) - len(log.ids(events.DeadLetterRetried))

        gauge("cohortsim.dead_letters", "Dead letters not yet retried", lambda: [(unretried(), {})])
        gauge(
            "cohortsim.tokens.today",
            "Tokens spent or reserved since midnight UTC",
            lambda: [(accounts.tokens[today()], {})],
        )
        gauge(
            "cohortsim.tokens.daily_budget", "0 if there is none", lambda: [(accounts.daily_tokens or 0, {})]
        )
        return ""

    def handlers(self) -> list[Handler]:
        return [Handler("runs.plan", events.RunRequested, self.plan)]
