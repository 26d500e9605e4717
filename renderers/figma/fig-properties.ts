// An instance's component properties, which set the text, visibility or component of layers inside it.
import type { FigNode, Guid } from './fig-nodes.js';

type Text = FigNode['textData'];

/** Older files have `value`, and newer ones `varValue`. */
export interface Assignment {
  defID?: Guid;
  value?: { boolValue?: boolean; textValue?: Text; guidValue?: Guid };
  varValue?: { value?: { boolValue?: boolean; textDataValue?: Text; symbolIdValue?: { guid?: Guid } } };
}

export interface PropertyFields {
  componentPropAssignments?: Assignment[];
  /** Of a layer in a component: the properties that it follows, as older and as newer files say it. */
  componentPropRefs?: { defID?: Guid; componentPropNodeField?: string; isDeleted?: boolean }[];
  parameterConsumptionMap?: {
    entries?: { variableField?: string; variableData?: { value?: { propRefValue?: { defId?: Guid } } } }[];
  };
}

export const PROPERTY_FIELDS = `componentPropAssignments defID value boolValue textValue guidValue varValue textDataValue
  symbolIdValue componentPropRefs componentPropNodeField isDeleted parameterConsumptionMap entries variableField
  variableData propRefValue defId`;

/** The layer as the properties of the instance around it make it. */
export function withProperties(node: FigNode, assigned: (property?: Guid) => Assignment | undefined): FigNode {
  const followed = [
    ...(node.componentPropRefs ?? []).filter(({ isDeleted }) => !isDeleted),
    ...(node.parameterConsumptionMap?.entries ?? []).map(({ variableField, variableData }) => ({
      defID: variableData?.value?.propRefValue?.defId,
      componentPropNodeField: variableField,
    })),
  ];
  const made = { ...node };
  for (const { defID, componentPropNodeField: field } of followed) {
    const { value, varValue } = assigned(defID) ?? {};
    const newer = varValue?.value;
    if (field === 'VISIBLE') made.visible = newer?.boolValue ?? value?.boolValue ?? made.visible;
    if (field === 'TEXT_DATA') made.textData = newer?.textDataValue ?? value?.textValue ?? made.textData;
    if (field === 'OVERRIDDEN_SYMBOL_ID')
      made.overriddenSymbolID = newer?.symbolIdValue?.guid ?? value?.guidValue ?? made.overriddenSymbolID;
  }
  return made;
}
