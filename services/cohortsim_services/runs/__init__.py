"""The front door. Its calls are grouped by what they are about."""

from cohortsim.events.delivery import Handler
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.runs.courses import Courses
from cohortsim_services.runs.starts import Starts


class Service(Courses, Starts):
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

    def handlers(self) -> list[Handler]:
        return [Handler("runs.plan", events.RunRequested, self.plan)]
