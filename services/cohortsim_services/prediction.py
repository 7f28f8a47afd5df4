"""Predicts outcomes."""

from cohortsim.events.delivery import Handler
from cohortsim.models.shared.till import PAYER_READS
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.host.service import BaseService


class Service(BaseService):
    api = rpc.DESCRIPTOR.services_by_name["PredictionService"]
    reads = (events.PrototypeBuilt, events.ConceptsRanked, events.CourseFitted, *PAYER_READS)

    def handlers(self) -> list[Handler]:
        return self.stages.prediction.handlers()

    async def predict(self, request: rpc.PredictRequest) -> rpc.PredictResponse:
        roster = await self.replica.roster(request.course)
        scope, task_ids = (
            roster.snapshot,
            dict.fromkeys(request.task_ids) or self.facts.tasks(roster.snapshot),
        )
        attempts = await self.replica.mapped(roster, request.student_id, task_ids)
        await self.replica.eventually(
            scope, lambda: self.stages.prediction.sample(scope, request.seed, attempts)
        )
        return rpc.PredictResponse(predictions={attempt.task_id: attempt.prediction for attempt in attempts})
